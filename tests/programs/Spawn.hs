-- Runs its arguments as a command, between two collections of its own.
import Control.Concurrent (threadDelay)
import System.Environment (getArgs)
import System.Mem (performGC)
import System.Process (callProcess)

main :: IO ()
main = do
  program : arguments <- getArgs
  performGC
  threadDelay 200000
  callProcess program arguments
  performGC
