"""The study of Takeuchi et al. 2021, section 4, on any folder of rated answers."""
