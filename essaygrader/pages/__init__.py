"""Views, forms, URLs and template tags, by audience. Nothing beneath this package knows of HTTP."""
