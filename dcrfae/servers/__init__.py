"""The two web servers. They only carry requests to the library, and its answers back."""
