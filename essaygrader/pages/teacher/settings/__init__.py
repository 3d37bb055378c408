"""An exam's settings, its history, and the ends that it can come to."""
