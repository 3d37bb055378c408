"""Reading scanned answer sheets, on the CPU and with no network. Grey images go in, and no Django is needed.

Only `types` is quick to import. The other modules load OpenCV.
"""
