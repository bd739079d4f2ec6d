# Stands in for -L where there are workers, since Julia 1.12 fails on -L with -p. It is given with
# -e, which keeps Julia from running the script, so it returns an expression that does.
let hook = joinpath(@__DIR__, "gcplot_hook.jl")
    include(hook)
    if isdefined(Main, :Distributed)
        calls = []
        for worker in Main.Distributed.procs()[2:end]
            push!(calls, Main.Distributed.remotecall(Base.include, worker, Main, hook))
        end
        for call in calls
            try
                wait(call)
            catch # it is on another machine
            end
        end
    end

    commands = Base.unsafe_load_commands(Base.JLOptions().commands)
    if count(command -> first(command) in "eEm", commands) > 1
        nothing
    elseif isempty(ARGS)
        :(Core.eval(Base, :(is_interactive = true)))
    else
        script = popfirst!(ARGS)
        Core.eval(Base, :(PROGRAM_FILE = $script))
        Base.exit_on_sigint(!isinteractive())
        script == "-" ? :(include_string(Main, read(stdin, String), "stdin")) : :(include($script))
    end
end
