"""Results for people to read: tables as text, LaTeX or HTML, and figures as SVG."""
