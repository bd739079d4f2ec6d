# Writes a heap snapshot of Julia itself and some sessions. Arguments: the file, how many sessions.
using Profile, Random

mutable struct Session
    user::String
    buffer::Vector{UInt8}
    referrer::Union{Nothing,Session}
end

function make_sessions(count)
    random = Xoshiro(1)
    sessions = Session[]
    for id in 1:count
        referrer = id > 1 && rand(random, Bool) ? rand(random, sessions) : nothing
        push!(sessions, Session("user-$id", zeros(UInt8, rand(random, 16:256)), referrer))
    end
    sessions
end

const SESSIONS = make_sessions(parse(Int, ARGS[2]))
Profile.take_heap_snapshot(ARGS[1])
