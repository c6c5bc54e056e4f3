"""What Java and C# share: code lives in classes, and classes are found by their namespace."""
