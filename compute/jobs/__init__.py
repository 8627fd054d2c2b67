"""Running tasks: in this process, or on dask workers. It knows nothing of what they compute."""
