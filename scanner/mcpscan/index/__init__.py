"""Who defines, imports, calls, extends or stores to a name, anywhere in a program.

It is lazy. Bytes say which files can matter, and only those are parsed and lowered.
"""
