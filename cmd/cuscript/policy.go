package main

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cuscript/cuscript/internal/keys"
	"github.com/cuscript/cuscript/internal/suggest"
	"github.com/cuscript/cuscript/policies"
	"github.com/cuscript/cuscript/runtime"
)

func policyCommand(flags *commonFlags) *cobra.Command {
	load := func() (*policies.Policy, error) {
		options, err := flags.options("")
		if err != nil {
			return nil, err
		}
		return runtime.LoadPolicy(options)
	}
	command := &cobra.Command{
		Use: "policy", Short: "Shows the policy in force, or explains a decision.", Args: takes(0),
		RunE: func(*cobra.Command, []string) error {
			policy, err := load()
			if err == nil {
				fmt.Print(policy)
			}
			return err
		},
	}
	command.AddCommand(explainCommand(flags, load), &cobra.Command{
		Use: "schema", Short: "Prints the JSON Schema of policy files.", Args: takes(0),
		Run: func(*cobra.Command, []string) { fmt.Print(policies.Schema) },
	})
	return command
}

// question is a decision that the user asks about.
type question struct {
	action, app, window, keys, read, write, secret string
	point                                          []int
}

func explainCommand(flags *commonFlags, load func() (*policies.Policy, error)) *cobra.Command {
	var q question
	command := &cobra.Command{
		Use: "explain [PRIMITIVE]", Short: "Says whether the policy permits something, and which rule decides.", Args: takes(0, 1),
		Long:    "Says whether the policy permits something, and which rule decides. It exits with 3 for a denial.\nTo ask about a real target or launch, run the primitive with --dry-run.",
		Example: "  cuscript policy explain click --app xterm\n  cuscript policy explain press --keys alt+f2",
		RunE: func(command *cobra.Command, args []string) error {
			policy, err := load()
			if err != nil {
				return err
			}
			q.action = append(args, "")[0]
			answer, err := q.answer(policy, flags.ops)
			if err != nil {
				return usage(command, "%v", err)
			}
			if answer.denial != nil {
				fmt.Printf("denied by %s\nhint: %s\n", answer.denial.Rule, answer.denial.Fix)
				return exitCode(3)
			}
			fmt.Printf("allowed by %s%s\n", policy.Name(), answer.condition)
			return nil
		},
	}
	set := command.Flags()
	set.StringVar(&q.app, "app", "", "in the application of this `name`")
	set.StringVar(&q.window, "window", "", "in a window with this `title`")
	set.StringVar(&q.keys, "keys", "", "pressing this `chord`")
	set.IntSliceVar(&q.point, "point", nil, "at this `x,y`")
	set.StringVar(&q.read, "read", "", "reading this `file`")
	set.StringVar(&q.write, "write", "", "writing this `file`")
	set.StringVar(&q.secret, "secret", "", "using this `variable` as a secret")
	return command
}

type answer struct {
	denial    *policies.Denial
	condition string
}

func (q question) answer(policy *policies.Policy, ops []*runtime.Op) (a answer, err error) {
	var denials []*policies.Denial
	var chord keys.Chord
	if q.keys != "" {
		if chord, err = keys.Parse(q.keys); err != nil {
			return a, err
		}
		denials = append(denials, policy.Chord(chord))
	}
	if q.action != "" {
		var names []string
		for _, op := range ops {
			names = append(names, op.Name)
		}
		i := slices.IndexFunc(names, func(name string) bool { return kebab(name) == kebab(q.action) })
		if i < 0 {
			return a, fmt.Errorf("%s", suggest.Unknown("primitive", q.action, names))
		}
		mode, denial := policy.Action(names[i], ops[i].CountsAs(runtime.ChordAmounts(chord)...)...)
		if denials = append(denials, denial); mode.DryRun {
			a.condition = ", but only as a dry run"
		} else if mode.Confirm {
			a.condition = ", once a person confirms"
		}
	}
	if q.app != "" {
		denials = append(denials, policy.App([]string{q.app}))
	}
	if q.window != "" {
		denials = append(denials, policy.Window(q.window))
	}
	if len(q.point) == 2 {
		denials = append(denials, policy.Point(image.Pt(q.point[0], q.point[1])))
	}
	if q.secret != "" {
		denials = append(denials, policy.Secret(q.secret))
	}
	for _, file := range []struct {
		access policies.Access
		path   string
	}{{policies.Read, q.read}, {policies.Write, q.write}} {
		if path, err := policies.RealPath(file.path); file.path != "" && err == nil {
			_, denial := policy.File(file.access, path)
			denials = append(denials, denial)
		}
	}
	if len(denials) == 0 || q.point != nil && len(q.point) != 2 {
		return a, fmt.Errorf("name a primitive, or give a flag to ask about; a point is x,y")
	}
	a.denial = cmp.Or(denials...)
	return a, nil
}
