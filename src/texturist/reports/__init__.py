"""Every figure and HTML page. The lower packages draw nothing."""
