"""Every operation through every interface, on a simulated year of heavy use."""
