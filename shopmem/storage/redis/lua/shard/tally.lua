#!lua
--include manifest

add_tallies(args.day, args.tallies)
