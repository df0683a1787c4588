//go:build linux

package x11

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

func (r *rig) claim(label string) (release func(), holder string) {
	r.t.Helper()
	release, holder, err := r.Sharing.Claim(label)
	r.ok(err)
	return release, holder
}

// die ends the connection as SIGKILL would, with nothing put back.
func (r *rig) die() { r.conn().close() }

func (r *rig) claimWhenFree() (release func()) {
	r.t.Helper()
	desktoptest.Eventually(r.t, func() error {
		var holder string
		if release, holder = r.claim("next"); release == nil {
			return errors.New("still held by " + holder)
		}
		return nil
	})
	return release
}

func TestClaim(t *testing.T) {
	t.Parallel()
	first := start(t, headless.Options{NoWindowManager: true})
	second := first.another()
	expectHolder := func(r *rig, want string) {
		t.Helper()
		release, holder := r.claim("loser")
		equal(t, "won", release != nil, false)
		equal(t, "holder", holder, want)
	}
	release, _ := first.claim("run 請求.lua")
	expectHolder(second, "run 請求.lua")
	expectHolder(first, "run 請求.lua")

	release()
	second.claim(strings.Repeat("x", 1<<20))
	release()
	expectHolder(first, strings.Repeat("x", maxLabelSize))

	second.die()
	first.claimWhenFree()
	_, _, err := second.Sharing.Claim("dead")
	isMissing(t, err, "has ended")
}

func TestClaimGivesBackAKilledRunsKeys(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	r.setLayout("ru")
	r.press("shift")
	before := r.keyboardState()
	dieTyping := func() {
		t.Helper()
		killed := r.another()
		killed.claimWhenFree()
		// One loan replaces a letter, and the others fill empty keys, twice over.
		killed.hold("l")
		count := 0
		_, err := killed.Keyboard.Type(r.ctx, span('一', 100), func() error {
			if count++; count == 90 {
				killed.die()
			}
			return nil
		})
		isMissing(t, err, "has ended")
		r.press("shift")
	}
	dieTyping()
	equal(t, "keys are on loan", r.keyboardState() != before, true)
	r.claimWhenFree()()
	equal(t, "keyboard after the next claim", r.keyboardState(), before)

	dieTyping()
	r.setLayout("de")
	r.press("shift")
	before = r.keyboardState()
	r.claimWhenFree()()
	equal(t, "a layout loaded since", r.keyboardState(), before)
	equal(t, "a ledger is left", r.conn().property(r.conn().root, loanLedger).exists(), false)
}

func FuzzParseLedger(f *testing.F) {
	f.Add(slices.Concat([]byte{97}, make([]byte, keyHeaderSize), twoLevelKey([2]keysym{'a', 'A'})))
	f.Fuzz(func(t *testing.T, entries []byte) {
		for _, entry := range parseLedger(entries) {
			if min(len(entry.original), len(entry.lent)) < keyHeaderSize {
				t.Errorf("a key without a header: %v", entry)
			}
		}
	})
}

func TestOneOfRacingClaimsWins(t *testing.T) {
	t.Parallel()
	r := start(t, headless.Options{NoWindowManager: true})
	runs := []*rig{r, r.another(), r.another(), r.another()}
	for range 100 {
		releases, holders, errs := make([]func(), len(runs)), make([]string, len(runs)), make([]error, len(runs))
		var racers sync.WaitGroup
		for i, run := range runs {
			racers.Go(func() { releases[i], holders[i], errs[i] = run.Sharing.Claim(fmt.Sprint(i)) })
		}
		racers.Wait()
		r.ok(errors.Join(errs...))
		var winners []string
		for i, release := range releases {
			if release != nil {
				winners = append(winners, fmt.Sprint(i))
				release()
			}
		}
		if len(winners) != 1 {
			t.Fatalf("the winners are %v", winners)
		}
		equal(t, "what the losers read", strings.Join(holders, ""), strings.Repeat(winners[0], len(runs)-1))
	}
}
