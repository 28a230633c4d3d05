package manifest

import "strconv"

// JSONSize returns len(JSON(value)), without the cost of writing it.
func JSONSize(value any) int {
	size := 0
	switch value := value.(type) {
	case Map:
		for key, item := range value {
			size += stringSize(key) + len(":,") + JSONSize(item)
		}
		return max(size, 1) + 1
	case []any:
		for _, item := range value {
			size += JSONSize(item) + len(",")
		}
		return max(size, 1) + 1
	case string:
		return stringSize(value)
	case int:
		return len(strconv.Itoa(value))
	}
	return len(JSON(value))
}

func stringSize(text string) int {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			return len(JSON(text))
		}
	}
	return len(text) + len(`""`)
}
