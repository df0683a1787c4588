package bindings

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cuscript/cuscript/runtime"
)

// Match is where a picture was found.
type Match struct {
	Score  float64       `json:"score" doc:"How alike it is, up to 1."`
	Scale  float64       `json:"scale" doc:"The size at which it was found."`
	Box    runtime.Box   `json:"box" doc:"Where it is."`
	Center runtime.Point `json:"center" doc:"The middle of the box."`
}

type pictureArgs struct {
	Template runtime.InputPath `json:"template" doc:"The picture to find."`
	runtime.Likeness
	runtime.Scope
}

func (a pictureArgs) target() runtime.Target {
	return runtime.Target{Image: a.Template, Likeness: a.Likeness, Scope: a.Scope}
}

type matchArgs struct {
	pictureArgs
	Image runtime.InputPath `json:"image,omitempty" doc:"An image file to search instead of the screen."`
}

func (a matchArgs) Offline() bool { return a.Image != "" }

var _ = declare(runtime.Op{
	Name: "match_image", Kind: runtime.Look, MayMiss: true, Main: []string{"template"},
	Doc: "Finds the best match of a picture, on the screen or in an image file.", Example: `match_image{template = "ok.png"}`,
}, func(c *runtime.Call, args matchArgs) (Match, error) { return best(matchAll(c, args)) })

var _ = declare(runtime.Op{
	Name: "match_image_all", Kind: runtime.Look, Main: []string{"template"},
	Doc: "Lists every match of a picture, in reading order.", Example: `#match_image_all("star.png")`,
}, func(c *runtime.Call, args matchArgs) ([]Match, error) {
	found, err := matchAll(c, args)
	matches := []Match{}
	for _, f := range runtime.ReadingOrder(found) {
		matches = append(matches, matchOf(f))
	}
	return matches, unlessAbsent(err)
})

// unlessAbsent lets a list be empty.
func unlessAbsent(err error) error {
	if runtime.IsAbsent(err) {
		return nil
	}
	return err
}

func matchAll(c *runtime.Call, args matchArgs) ([]*runtime.Found, error) {
	if args.Image == "" {
		return c.FindAll(args.target())
	}
	picture, err := readPart(c, args.Image, args.Scope)
	if err != nil {
		return nil, err
	}
	return c.MatchIn(args.Template, picture, args.Likeness)
}

func matchOf(f *runtime.Found) Match { return Match{f.Score, f.Scale, f.Box, f.Center} }

func best(found []*runtime.Found, err error) (Match, error) {
	if err != nil {
		return Match{}, err
	}
	return matchOf(slices.MaxFunc(found, func(a, b *runtime.Found) int { return cmp.Compare(a.Score, b.Score) })), nil
}

type waitImageArgs struct {
	pictureArgs
	Timeout *runtime.Seconds `json:"timeout,omitempty" doc:"Seconds to wait; 5 by default." min:"0"`
}

func (*waitImageArgs) Also() string { return "" }

// Rewrite takes `image`, as targets spell it, for `template`.
func (*waitImageArgs) Rewrite(value any) any {
	table, ok := value.(map[string]any)
	if ok && table["template"] == nil {
		table = maps.Clone(table)
		table["template"], table["image"] = table["image"], nil
		return table
	}
	return value
}

var _ = declare(runtime.Op{
	Name: "wait_image", Kind: runtime.Wait, Main: []string{"template"},
	Doc: "Waits until a picture is on the screen, and returns its best match.", Example: `wait_image{"done.png", timeout = 30}`,
}, func(c *runtime.Call, args waitImageArgs) (match Match, err error) {
	err = c.Until(args.Timeout, args.target(), func() (err error) {
		match, err = best(c.FindAll(args.target()))
		return err
	})
	return match, err
})
