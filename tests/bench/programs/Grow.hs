-- Builds a large map, so that much survives. Argument: how many insertions.
import Data.List (foldl')
import qualified Data.Map.Strict as Map
import System.Environment (getArgs)

main :: IO ()
main = do
  [count] <- map read <$> getArgs
  let key i = i * 7919 `mod` 1000003 :: Int
  print (Map.size (foldl' (\m i -> Map.insert (key i) (show i) m) Map.empty [1 .. count]))
