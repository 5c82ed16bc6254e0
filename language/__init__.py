"""Text to terms and sentences, for Japanese and English. The only user of fugashi.

Import from the modules: `counting`, `vocabulary` and `lead`. Every analysis worker imports this
package, and would otherwise load SciPy for nothing.
"""
