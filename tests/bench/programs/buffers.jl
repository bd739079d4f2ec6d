# Keeps a window of arrays turning over, so that they grow old before they die.
function turn_over(count)
    window = [Float64[] for _ in 1:4000]
    for i in 1:count
        window[mod1(i, length(window))] = fill(Float64(i), 4000)
    end
    sum(first, window)
end

println(turn_over(parse(Int, ARGS[1])))
