"""The pages. `site.add_dashboard` puts them on the web application."""
