package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

const scriptPrefix = "turnwire:"

type step struct {
	Say   *string `json:"say"`
	Times *int    `json:"times"`
	Sleep float64 `json:"sleep"`
	Hold  bool    `json:"hold"`
	Fail  *string `json:"fail"`
}

// isScript says whether the prompt comes from `turnwire check`, which needs turns that wait or fail on cue.
func isScript(prompt string) bool {
	return os.Getenv("TURNWIRE_TEST") == "1" && strings.HasPrefix(prompt, scriptPrefix)
}

// actOut stands in for answer, so that everything around the agent is checked as it really runs.
func actOut(ctx context.Context, prompt string, say func(text string)) error {
	var steps []step
	if err := json.Unmarshal([]byte(prompt[len(scriptPrefix):]), &steps); err != nil {
		return fmt.Errorf("malformed script: %w", err)
	}
	for _, step := range steps {
		switch {
		case step.Say != nil:
			times := 1
			if step.Times != nil {
				times = *step.Times
			}
			say(strings.Repeat(*step.Say, times))
		case step.Fail != nil:
			return errors.New(*step.Fail)
		case step.Hold:
			<-ctx.Done()
		default:
			select {
			case <-time.After(time.Duration(step.Sleep * float64(time.Millisecond))):
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
