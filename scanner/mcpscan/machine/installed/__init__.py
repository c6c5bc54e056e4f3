"""What is installed on a machine. A discoverer is a function that adds to a Harvest."""
