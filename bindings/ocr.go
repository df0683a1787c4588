package bindings

import (
	"math"

	"github.com/cuscript/cuscript/runtime"
	"github.com/cuscript/cuscript/vision"
)

type ocrArgs struct {
	Image    runtime.InputPath `json:"image,omitempty" doc:"An image file to read instead of the screen."`
	Language string            `json:"language,omitempty" doc:"Tesseract's language, such as deu or deu+eng; eng by default."`
	runtime.Scope
}

func (a ocrArgs) Offline() bool { return a.Image != "" }

// Reading is recognised text.
type Reading struct {
	Text  string `json:"text" doc:"All the lines."`
	Lines []Span `json:"lines" doc:"In reading order."`
	Words []Span `json:"words" doc:"In reading order."`
}

// Span is a line or word. It is a target too.
type Span struct {
	Text       string      `json:"text" doc:"What was read."`
	Box        runtime.Box `json:"box" doc:"Where it is."`
	Confidence float64     `json:"confidence" doc:"From 0 to 1."`
}

var _ = declare(runtime.Op{
	Name: "ocr", Kind: runtime.Look, Main: []string{"image"},
	Doc: "Reads the text on the screen, or in an image file.", Example: `ocr{region = {0, 0, 400, 60}}.text`,
}, func(c *runtime.Call, args ocrArgs) (Reading, error) {
	page, err := readPage(c, args)
	reading := Reading{Text: page.Text(), Lines: []Span{}, Words: []Span{}}
	for _, line := range page.Lines {
		reading.Lines = append(reading.Lines, spanOf(line.Span))
		for _, word := range line.Words {
			reading.Words = append(reading.Words, spanOf(word))
		}
	}
	return reading, err
})

func readPage(c *runtime.Call, args ocrArgs) (vision.Page, error) {
	if args.Image == "" {
		return c.ReadScreen(args.Scope, args.Language)
	}
	picture, err := readPart(c, args.Image, args.Scope)
	if err != nil {
		return vision.Page{}, err
	}
	return c.Read(picture, args.Language)
}

func spanOf(span vision.Span) Span {
	return Span{span.Text, runtime.BoxOf(span.Box), math.Round(span.Confidence*100) / 100}
}
