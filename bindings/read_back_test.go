package bindings

import "testing"

func TestSameNumber(t *testing.T) {
	for _, test := range []struct {
		have, want string
		same       bool
	}{
		{"50%", "50", true}, {"$ 2.50", "2.5", true}, {"2,5 cm", "2.5", true}, {"-3", "-3", true}, {".5", "0.5", true},
		{"1,000", "1", false}, {".5", "5", false}, {"−3", "3", false}, {"50%", "5", false}, {"", "0", false},
	} {
		if sameNumber(test.have, test.want) != test.same {
			t.Errorf("%q and %q should give %v", test.have, test.want, test.same)
		}
	}
}
