-- Builds a map, and then only looks things up in it.
import Data.List (foldl')
import qualified Data.Map.Strict as Map

main :: IO ()
main = do
  let table = foldl' (\built key -> Map.insert key key built) Map.empty [1 .. 700000 :: Int]
      answer request = length (show (table Map.! (1 + request `mod` 700000)))
  print (Map.size table)
  print (foldl' (\total request -> total + answer request) 0 [1 .. 3000000])
