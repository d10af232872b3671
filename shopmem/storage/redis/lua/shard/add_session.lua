#!lua
--include manifest

local name = key('session', args.reference)
redis.call('HSET', name, unpack(args.fields))
expire_at(name, args.backstop.session)

local manifest = read_manifest(args.reference)
manifest.created_at, manifest.brief_since = args.created_at, optional(args.brief_since)
manifest.subject = args.has_subject or nil
write_manifest(args.reference, manifest, args.backstop)
