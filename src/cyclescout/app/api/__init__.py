"""The HTTP service. `application.create_app` joins the routes, the dashboard and what guards them."""
