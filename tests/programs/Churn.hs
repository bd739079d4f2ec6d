-- Builds lists and drops them. Arguments: how many rounds (0: for ever), and the exit status.
import Control.Monad (forM_)
import Data.List (sort)
import System.Environment (getArgs)
import System.Exit (ExitCode (..), exitWith)
import System.IO (hPutStr, hPutStrLn, stderr)

main :: IO ()
main = do
  [rounds, status] <- map read <$> getArgs
  forM_ (if rounds == 0 then [1 ..] else [1 .. rounds]) $ \n -> do
    hPutStr stderr "round "
    print $! sum (sort [i * n * 7919 `mod` 10007 | i <- [1 .. 20000 :: Int]])
    hPutStrLn stderr (show n)
  exitWith (if status == 0 then ExitSuccess else ExitFailure status)
