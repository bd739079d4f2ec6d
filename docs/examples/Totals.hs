-- Sums orders by customer, one batch at a time. Each batch's map lives just long
-- enough to be copied by several collections.
import Data.List (foldl')
import qualified Data.Map.Strict as Map

orders :: Int -> [(Int, Int)]
orders batch = [((batch + order) * 7919 `mod` 40009, order `mod` 100) | order <- [1 .. 40000]]

bestCustomer :: Int -> Int
bestCustomer = maximum . Map.fromListWith (+) . orders

main :: IO ()
main = print (foldl' (+) 0 (map bestCustomer [1 .. 40]))
