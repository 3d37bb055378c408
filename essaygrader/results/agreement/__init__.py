"""How well raters and methods agree."""
