package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/runtime"
)

func (sc *scene) readings() ([]comparison, error) {
	tree, err := ask[node](sc.stage, call{"uia.tree", args{"region": screen}})
	if err != nil {
		return nil, err
	}
	labels := slices.DeleteFunc(tree.descendants(), func(n node) bool { return len(n.Children) > 0 || len(letters(n.Name)) < 3 })
	if err := sc.do(call{"screenshot", args{"output": "page.png"}}); err != nil {
		return nil, err
	}
	// Tesseract remembers nothing, so each row's work is the same to it.
	peers := []peer{{"Tesseract", sc.tesseract("3")}, {"Tesseract sparse", sc.tesseract("11")}}
	read := []call{{"ocr", args{"region": screen}}}

	// The number is new each time, so it cannot come from the cache.
	var number string
	change := func(sample int) round {
		number = strconv.Itoa(4758 + 113*sample)
		// Clicked, since galculator drops a digit that is typed twice in quick succession.
		before := []call{pressKey("AC")}
		for _, digit := range number {
			before = append(before, pressKey(string(digit)))
		}
		before = append(before, displayShows(number), call{"wait_idle", args{"app": calculator, "quiet": 0.1}})
		return round{Before: before, Timed: read}
	}
	readsLabels := readsNoFewer(labels)
	readsChange := func(answer []byte, isOurs bool) (string, error) {
		if isOurs && !strings.Contains(string(answer), `"`+number+`"`) {
			return "", fmt.Errorf("the calculator's new number, %s, was not read", number)
		}
		return readsLabels(answer, isOurs)
	}
	return []comparison{
		{work: "OCR, first", target: "2x", sample: measure.cold, slow: true, ours: sc.inLua(just(read...)), peers: peers, check: readsLabels},
		{
			work: "OCR, as a whole process", target: "2x", sample: measure.cold, slow: true, peers: peers, check: readsLabels,
			ours: func(binary string) measure { return sc.cli(binary, round{Timed: read}) },
		},
		{work: "OCR, again after a small change", target: "20x", sample: measure.warm, slow: true, ours: sc.inLua(change), peers: peers, check: readsChange},
	}, nil
}

// tesseract times one thread on the page, and answers as ocr does. It measures
// once, and gives those samples to every row that asks.
func (sc *scene) tesseract(layout string) measure {
	process := sc.process("env", "OMP_THREAD_LIMIT=1", "tesseract", "page.png", "-", "--psm", layout, "-c", "tessedit_do_invert=0", "tsv")
	measured := sync.OnceValues(func() (result, error) {
		r, err := process.cold(sc.fewRuns())
		if err == nil {
			r.Answer, err = json.Marshal(bindings.Reading{Words: parseTSV(string(r.Answer))})
		}
		return r, err
	})
	return func(times int) (result, error) {
		r, err := measured()
		if err == nil {
			r.Seconds = slices.Repeat([]float64{r.median()}, times)
		}
		return r, err
	}
}

func parseTSV(tsv string) (words []bindings.Span) {
	const left, text = 6, 11
	for line := range strings.Lines(tsv) {
		fields := strings.Fields(line)
		if len(fields) <= text {
			continue
		}
		word := bindings.Span{Text: fields[text]}
		if _, err := fmt.Sscan(strings.Join(fields[left:], " "), &word.Box.X, &word.Box.Y, &word.Box.W, &word.Box.H); err == nil {
			words = append(words, word)
		}
	}
	return words
}

// readsNoFewer checks that cuscript reads as many labels as the best peer: two
// readers never agree on every word. A label is read when the words whose
// centres are in its box contain it. Some, such as an icon's, are not drawn.
func readsNoFewer(labels []node) func([]byte, bool) (string, error) {
	best := 1
	return func(answer []byte, isOurs bool) (string, error) {
		var reading bindings.Reading
		if err := json.Unmarshal(answer, &reading); err != nil {
			return "", err
		}
		count := 0
		for _, label := range labels {
			var inside strings.Builder
			for _, word := range reading.Words {
				if runtime.Center(word.Box.Rect()).In(label.Box.Rect()) {
					inside.WriteString(word.Text)
				}
			}
			if strings.Contains(letters(inside.String()), letters(label.Name)) {
				count++
			}
		}
		if !isOurs {
			best = max(best, count)
		} else if count < best {
			return "", fmt.Errorf("read %d labels, and a peer %d", count, best)
		}
		return fmt.Sprint(count, " labels"), nil
	}
}

// letters drops case, spaces and punctuation.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
