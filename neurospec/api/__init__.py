"""The public functions, one for each command. `neurospec` exports them lazily."""
