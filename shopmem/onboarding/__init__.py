"""The work of `shopmem init`: what a source tells about its shop, and the config made from that."""
