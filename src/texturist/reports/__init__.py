"""Every figure and page. Nothing in the layers above draws."""
