"""The audit of a label column: suspect rows, and which labels mix."""
