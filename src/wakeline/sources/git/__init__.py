"""Repositories, read through libgit2, which writes nothing and runs no program.

libgit2 holds the interpreter's lock and parses untrusted files, so the modules that import it run
only in a Worker. The daemon reaches them through `reader.GitReader`.
"""
