"""What a link holds, and the callbacks that change it."""
