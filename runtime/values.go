package runtime

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/keys"
)

// Seconds is a length of time.
type Seconds float64

// Duration converts s.
func (s Seconds) Duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

// Wanted words a complaint about another type.
func (*Seconds) Wanted() string { return "a number of seconds" }

// Pixels is a coordinate. Fractions are rounded, since scripts divide boxes.
type Pixels int

// Also implements shape.Flexible.
func (*Pixels) Also() string { return "" }

// Rewrite implements shape.Flexible.
func (*Pixels) Rewrite(value any) any {
	if number, ok := value.(float64); ok {
		return math.Round(number)
	}
	return value
}

// Point is a place on the screen, or a distance.
type Point struct {
	X Pixels `json:"x" doc:"Pixels from the left."`
	Y Pixels `json:"y" doc:"Pixels from the top."`
}

// PointOf converts p.
func PointOf(p image.Point) Point { return Point{Pixels(p.X), Pixels(p.Y)} }

// Pt converts p.
func (p Point) Pt() image.Point { return image.Pt(int(p.X), int(p.Y)) }

// Also implements shape.Flexible.
func (*Point) Also() string { return "number[]" }

// Rewrite implements shape.Flexible.
func (*Point) Rewrite(value any) any { return nameItems(value, "x", "y") }

// Wanted words a complaint about another type.
func (*Point) Wanted() string { return "{x, y}" }

// Box is a rectangle on the screen.
type Box struct {
	X Pixels `json:"x" doc:"The left edge."`
	Y Pixels `json:"y" doc:"The top edge."`
	W Pixels `json:"w" doc:"The width." min:"1"`
	H Pixels `json:"h" doc:"The height." min:"1"`
}

// BoxOf converts r.
func BoxOf(r image.Rectangle) Box {
	return Box{Pixels(r.Min.X), Pixels(r.Min.Y), Pixels(r.Dx()), Pixels(r.Dy())}
}

// Rect converts b.
func (b Box) Rect() image.Rectangle {
	return image.Rect(int(b.X), int(b.Y), int(b.X+b.W), int(b.Y+b.H))
}

func (b Box) String() string { return fmt.Sprintf("{%d, %d, %d, %d}", b.X, b.Y, b.W, b.H) }

// Also implements shape.Flexible.
func (*Box) Also() string { return "number[]" }

// Rewrite implements shape.Flexible.
func (*Box) Rewrite(value any) any { return nameItems(value, "x", "y", "w", "h") }

// Wanted words a complaint about another type.
func (*Box) Wanted() string { return "{x, y, w, h}" }

// nameItems turns a list, or a flag's "1,2", into a table with these names.
func nameItems(value any, names ...string) any {
	items, _ := value.([]any)
	if text, ok := value.(string); ok {
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, item)
		}
	}
	if len(items) != len(names) {
		return value
	}
	table := map[string]any{}
	for i, name := range names {
		table[name] = items[i]
	}
	return table
}

// Center is the middle pixel of r.
func Center(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }

// InputPath is a file to read. A relative one starts at the script's folder,
// or else at the working folder.
type InputPath string

// Also implements shape.Flexible.
func (*InputPath) Also() string { return "Picture" }

// Rewrite lets a screenshot stand for its file.
func (*InputPath) Rewrite(value any) any {
	if table, ok := value.(map[string]any); ok && table["path"] != nil {
		return table["path"]
	}
	return value
}

// OutputPath is a file to write. A relative one starts at the working folder.
type OutputPath string

// WindowName is part of a window's title, or "#" and its id.
type WindowName string

// Also implements shape.Flexible.
func (*WindowName) Also() string { return "Window" }

// Rewrite lets a window found earlier stand for itself.
func (*WindowName) Rewrite(value any) any {
	if table, ok := value.(map[string]any); ok {
		if id, ok := table["id"].(float64); ok {
			return string(WindowByID(desktop.WindowID(id)))
		}
	}
	return value
}

// WindowByID names exactly one window.
func WindowByID(id desktop.WindowID) WindowName {
	return WindowName("#" + strconv.FormatUint(uint64(id), 10))
}

// Text is something to enter, or a secret's name. It may be a password, so
// traces and logs get only its length.
type Text string

const (
	// secretKey is the only key of the table that secret() returns.
	secretKey    = "secret"
	secretPrefix = "\x00secret:"
)

// Also implements shape.Flexible.
func (*Text) Also() string { return "number|Secret" }

// Rewrite implements shape.Flexible.
func (*Text) Rewrite(value any) any {
	if table, ok := value.(map[string]any); ok && table[secretKey] != nil {
		return fmt.Sprint(secretPrefix, table[secretKey])
	}
	return value
}

// IsSecret reports whether t stands for a secret.
func (t Text) IsSecret() bool { return strings.HasPrefix(string(t), secretPrefix) }

// Plain returns the text for a use from which a script could read it back.
func (t Text) Plain() (string, error) {
	if t.IsSecret() {
		return "", Errorf(Denied, "a secret can only be typed").WithHint("give it to type_text or fill")
	}
	return string(t), nil
}

// MarshalJSON withholds the text.
func (t Text) MarshalJSON() ([]byte, error) {
	if name, ok := strings.CutPrefix(string(t), secretPrefix); ok {
		return json.Marshal(map[string]string{secretKey: name})
	}
	return fmt.Appendf(nil, `"[%d characters]"`, utf8.RuneCountInString(string(t))), nil
}

// Keys is a chord in any accepted spelling.
type Keys string

// Check implements shape.Checked.
func (k *Keys) Check() error {
	_, err := keys.Parse(string(*k))
	return err
}

// Chord returns the keys of a checked value.
func (k Keys) Chord() keys.Chord {
	chord, _ := keys.Parse(string(k))
	return chord
}

// MarshalJSON withholds a character, which may be part of a password.
func (k Keys) MarshalJSON() ([]byte, error) {
	if k.Chord().IsCharacter() {
		return json.Marshal("[character]")
	}
	return json.Marshal(string(k))
}

// Modifiers are keys held during a pointer action.
type Modifiers []string

// Check implements shape.Checked.
func (m *Modifiers) Check() error {
	if len(*m) == 0 {
		return nil
	}
	chord, err := keys.Parse(strings.Join(*m, "+"))
	if err == nil && !chord[len(chord)-1].IsModifier() {
		return errors.New("only ctrl, alt, altgr, shift, super and mod can be held")
	}
	return err
}

// Chord returns the keys of a checked value.
func (m Modifiers) Chord() keys.Chord { return Keys(strings.Join(m, "+")).Chord() }

// Button is a pointer button; "" is the left one.
type Button string

// Choices implements shape.Enum.
func (*Button) Choices() []string { return []string{"left", "right", "middle", "back", "forward"} }
