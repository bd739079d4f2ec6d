# Loaded before the program. Switches the GC log on, and puts lines of its own around it:
#
#     gcplot-hook: version N                  112 for Julia 1.12
#     gcplot-hook: begin PID WORKER BLANK     BLANK is 1 if a newline precedes each GC line
#     gcplot-hook: end ALLOCATED COLLECTIONS GC_NANOSECONDS
#
# The runtime logs to descriptor 2. A worker's would reach the main process's stdout, and late, so
# it goes to a file beside this one. Julia's own `stderr` has another descriptor, and stays.
let
    say(text) = ccall(:write, Cssize_t, (Cint, Cstring, Csize_t), 2, text, sizeof(text))
    try
        worker = 0
        if Base.JLOptions().worker != 0
            worker = Main.Distributed.myid()
            open(joinpath(@__DIR__, string("worker-", getpid())), "a") do file
                ccall(:dup2, Cint, (Cint, Cint), fd(file), 2)
            end
        end
        GC.enable_logging(false) # throws before 1.8
        say(string("gcplot-hook: version ", 100 * VERSION.major + VERSION.minor, "\n"))
        say(string("gcplot-hook: begin ", getpid(), " ", worker, " ", Int(VERSION >= v"1.10-"), "\n"))
        GC.enable_logging(true)
        before = Base.gc_num()
        atexit() do
            since = Base.GC_Diff(Base.gc_num(), before)
            GC.enable_logging(false)
            say(string("gcplot-hook: end ", since.allocd, " ", since.pause, " ", since.total_time, "\n"))
        end
    catch # the program runs whether or not it can be recorded
    end
    nothing
end
