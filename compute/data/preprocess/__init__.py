"""The steps from a dataset to a reference space. pipeline.py has their order."""
