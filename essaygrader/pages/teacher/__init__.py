"""The teacher's pages, with a package for each stage of the job."""
