"""LTI 1.3, on django-lti and PyLTI1p3: registration, launches, deep linking and grade passback."""
