PACKAGES.validate += xtb mopac
