# A target in another folder than the calls that fill it.
add_library(models STATIC)
