"""Each kind of evidence as a list of tasks, which run on workers or in this process."""
