PACKAGES.validate += nauty
