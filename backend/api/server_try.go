package api

import "github.com/go-json-experiment/json/jsontext"

// UnmarshalJSON also keeps the text of the arguments in ArgumentsJSON, unless
// that was given. Arguments alone would round an integer above 2^53.
func (in *TryToolInput) UnmarshalJSON(data []byte) error {
	type withoutMethods TryToolInput
	err := Unmarshal(data, (*withoutMethods)(in))
	if err != nil || in.ArgumentsJSON != "" {
		return err
	}
	var written struct {
		Arguments jsontext.Value `json:"arguments"`
	}
	err = Unmarshal(data, &written)
	in.ArgumentsJSON = string(written.Arguments)
	return err
}
