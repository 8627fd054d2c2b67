"""Agreement between reruns, null models and cross-validation."""
