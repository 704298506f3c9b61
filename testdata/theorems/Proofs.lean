/- theorem by_omega : in a comment -/
namespace Outer

set_option maxRecDepth 100000 in
private theorem by_simp : (List.range 200).foldl (· + ·) 0 = 19900 := by
  simp [List.range, List.range.loop]

namespace Inner
/-- Its name needs quotes. -/
@[simp] protected theorem «by omega» (a b c d : Nat) (h : a % 7 + b % 11 + c % 13 + d % 17 = 44) : a % 7 = 6 := by
  have k : b % 11 = 10 := by omega
  omega
end Inner

example : (List.range 1500).foldl (· + ·) 0 = 1124250 := by decide +kernel

example : ∀ a b : Fin 12, a.val + b.val = b.val + a.val := by decide

instance : Inhabited { n : Nat // n % 7 + n % 11 < 17 } := ⟨⟨0, by omega⟩⟩

def ack : Nat → Nat → Nat
  | 0, n => n + 1
  | m + 1, 0 => ack m 1
  | m + 1, n + 1 => ack m (ack (m + 1) n)

theorem _root_.l_rooted : (List.range 1000).foldl (· + ·) 0 = 499500 := by decide +kernel

/-- info: ack 1 1 + 2 : Nat -/
#guard_msgs in #check ack 1 1 + 2

end Outer
