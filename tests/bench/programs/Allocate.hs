-- Keeps a map of constant size turning over. Argument: how many insertions.
import Data.List (foldl')
import qualified Data.IntMap.Strict as Map
import System.Environment (getArgs)

main :: IO ()
main = do
  [count] <- map read <$> getArgs
  print (Map.size (foldl' (\m i -> Map.insert (i * 7919 `mod` 1009) i m) Map.empty [1 .. count]))
