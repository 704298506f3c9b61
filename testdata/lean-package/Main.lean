import Mix

/-- How many of some random draws were new. -/
@[noinline] def tally (draws : Nat) : Nat := Id.run do
  let mut seen : ByteArray := ⟨Array.replicate 1000000 0⟩
  let mut seed : Seed := ⟨1⟩
  let mut fresh := 0
  for _ in [0:draws] do
    seed := seed.next
    let slot := seed.bits.toUInt32.toNat % seen.size
    let before := seen
    seen := seen.set! slot 1
    if before[slot]! == 0 then fresh := fresh + 1
  return fresh

def main : IO Unit := do
  let draws := 40000 + (← IO.monoMsNow) % 2
  IO.println (tally draws, (iterate Seed.next (draws * 2000) ⟨2⟩).bits % 2)
